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
    mc_put_packet(&who->output, MC_OUT_LOGIN_REFUSED, "s", json);
    client_drop(who, reason);
}

static void handle_handshake(client *who, mc_reader *in) {
    char address[1024];
    const uint32_t version = mc_read_varint(in);
    mc_read_string(in, address, sizeof address);
    mc_read_number(in, 2); // the port
    const uint32_t intent = mc_read_varint(in);
    if (intent != MC_INTENT_STATUS && intent != MC_INTENT_LOGIN)
        mc_reader_fail(in, "no such intent");
    who->state = intent == MC_INTENT_STATUS ? STATUS : LOGIN;
    if (!in->fault && intent == MC_INTENT_LOGIN && version != MC_PROTOCOL_VERSION)
        refuse(who, "this server speaks only " MC_GAME_VERSION);
}

static void send_status(client *who) {
    int players = 0;
    for (size_t i = 0; i < who->server->client_count; i++)
        players += who->server->clients[i]->state == PLAY;
    char json[256];
    snprintf(json, sizeof json,
             "{\"version\":{\"name\":\"" MC_GAME_VERSION "\",\"protocol\":%d},"
             "\"players\":{\"max\":%d,\"online\":%d},\"description\":{\"text\":\"Wick\"}}",
             MC_PROTOCOL_VERSION, MAX_CLIENTS, players);
    mc_put_packet(&who->output, MC_OUT_STATUS, "s", json);
}

static bool is_taken(const server *self, const char *name) {
    for (size_t i = 0; i < self->client_count; i++)
        if (!self->clients[i]->dropped && strcmp(self->clients[i]->name, name) == 0)
            return true;
    return false;
}

static void log_in(client *who, mc_reader *in) {
    char name[sizeof who->name];
    mc_read_string(in, name, sizeof name);
    if (in->fault || !name[0] || name[strspn(name, NAME_LETTERS)]) {
        refuse(who, "a name has 1 to 16 letters, digits and underscores");
    } else if (is_taken(who->server, name)) {
        refuse(who, "that name is in use");
    } else {
        memcpy(who->name, name, strlen(name) + 1);
        who->id = who->server->last_id = who->server->last_id % INT32_MAX + 1;
        who->state = ACCEPTED;
        mc_put_packet(&who->output, MC_OUT_LOGIN_SUCCESS, "usv", who->id, name, 0);
    }
}

bool login_packet(client *who, uint32_t id, mc_reader *in) {
    if (who->state == HANDSHAKE && id == MC_IN_HANDSHAKE) {
        handle_handshake(who, in);
    } else if (who->state == STATUS && id == MC_IN_STATUS) {
        send_status(who);
        who->state = PING;
    } else if ((who->state == STATUS || who->state == PING) && id == MC_IN_PING) {
        mc_put_packet(&who->output, MC_OUT_PONG, "l", mc_read_number(in, 8));
        client_drop(who, NULL);
    } else if (who->state == LOGIN && id == MC_IN_LOGIN) {
        log_in(who, in);
    } else if (who->state == ACCEPTED && id == MC_IN_LOGIN_DONE) {
        mc_put_packet(&who->output, MC_OUT_KNOWN_PACKS, "v", 0);
        who->state = PACKS;
    } else if (who->state == PACKS && id == MC_IN_KNOWN_PACKS) {
        mc_put_registries(&who->output, &who->server->source.options);
        mc_put_packet(&who->output, MC_OUT_CONFIGURED, "");
        who->state = CONFIGURED;
    } else if (who->state == CONFIGURED && id == MC_IN_CONFIGURED) {
        return player_join(who);
    } else {
        // While it is configured, a client also tells of its settings and its brand.
        if (who->state < PACKS)
            mc_reader_fail(in, "no such packet");
    }
    return true;
}
