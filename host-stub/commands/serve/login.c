#include "commands/serve/login.h"

#include <stdio.h>
#include <string.h>

#include "commands/serve/client.h"
#include "commands/serve/players.h"
#include "minecraft/protocol/registries.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static void refuse(client *who, const char *reason) {
    char json[128];
    snprintf(json, sizeof json, "{\"text\":\"%s\"}", reason);
    put_packet(&who->output, OUT_LOGIN_REFUSED, "s", json);
    client_drop(who, reason);
}

static void handle_handshake(client *who, nbt_reader *in) {
    char address[1024];
    const uint32_t version = mc_read_varint(in);
    get_string(in, address, sizeof address);
    mc_read_number(in, 2); // the port
    const uint32_t intent = mc_read_varint(in);
    if (intent != INTENT_STATUS && intent != INTENT_LOGIN)
        nbt_fail(in, "no such intent");
    who->state = intent == INTENT_STATUS ? STATUS : LOGIN;
    if (!in->fault && intent == INTENT_LOGIN && version != PROTOCOL_VERSION)
        refuse(who, "this server speaks only " GAME_VERSION);
}

static void send_status(client *who) {
    int players = 0;
    for (size_t i = 0; i < who->server->client_count; i++)
        players += who->server->clients[i]->state == PLAY;
    char json[256];
    snprintf(json, sizeof json,
             "{\"version\":{\"name\":\"" GAME_VERSION "\",\"protocol\":%d},"
             "\"players\":{\"max\":%d,\"online\":%d},\"description\":{\"text\":\"Wick\"}}",
             PROTOCOL_VERSION, MAX_CLIENTS, players);
    put_packet(&who->output, OUT_STATUS, "s", json);
}

static bool is_taken(const server *self, const char *name) {
    for (size_t i = 0; i < self->client_count; i++)
        if (!self->clients[i]->dropped && strcmp(self->clients[i]->name, name) == 0)
            return true;
    return false;
}

static void log_in(client *who, nbt_reader *in) {
    char name[sizeof who->name];
    get_string(in, name, sizeof name);
    if (in->fault || !name[0] || name[strspn(name, NAME_LETTERS)]) {
        refuse(who, "a name has 1 to 16 letters, digits and underscores");
    } else if (is_taken(who->server, name)) {
        refuse(who, "that name is in use");
    } else {
        memcpy(who->name, name, strlen(name) + 1);
        who->id = who->server->last_id = who->server->last_id % INT32_MAX + 1;
        who->state = ACCEPTED;
        put_packet(&who->output, OUT_LOGIN_ACCEPTED, "usv", who->id, name, 0);
    }
}

bool login_packet(client *who, uint32_t id, nbt_reader *in) {
    if (who->state == HANDSHAKE && id == IN_HANDSHAKE) {
        handle_handshake(who, in);
    } else if (who->state == STATUS && id == IN_STATUS) {
        send_status(who);
        who->state = PING;
    } else if ((who->state == STATUS || who->state == PING) && id == IN_PING) {
        put_packet(&who->output, OUT_PONG, "l", mc_read_number(in, 8));
        client_drop(who, NULL);
    } else if (who->state == LOGIN && id == IN_LOGIN) {
        log_in(who, in);
    } else if (who->state == ACCEPTED && id == IN_LOGIN_DONE) {
        put_packet(&who->output, OUT_KNOWN_PACKS, "v", 0);
        who->state = PACKS;
    } else if (who->state == PACKS && id == IN_KNOWN_PACKS) {
        put_registries(&who->output, &who->server->source.options);
        put_packet(&who->output, OUT_CONFIGURED, "");
        who->state = CONFIGURED;
    } else if (who->state == CONFIGURED && id == IN_CONFIGURED) {
        return player_join(who);
    } else {
        // While it is configured, a client also tells of its settings and its brand.
        if (who->state < PACKS)
            nbt_fail(in, "no such packet");
    }
    return true;
}
