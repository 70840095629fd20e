// A circular, doubly linked list whose links live inside its members.

#ifndef WICK_BASE_LIST_H
#define WICK_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

// A list's head, or a member's place in one. A member that is in no list is all zeros.
typedef struct list {
    struct list *previous, *next;
} list;

#define CONTAINER_OF(pointer, type, field)                                                         \
    ((type *)(void *)((char *)(pointer)-offsetof(type, field)))

// The body must not remove `at`.
#define LIST_EACH(at, head) for (list * (at) = (head)->next; (at) != (head); (at) = (at)->next)

static inline void list_init(list *head) {
    head->previous = head->next = head;
}

static inline bool list_empty(const list *head) {
    return head->next == head;
}

static inline bool list_linked(const list *member) {
    return member->next != NULL;
}

static inline void list_append(list *head, list *member) {
    *member = (list){head->previous, head};
    head->previous->next = member;
    head->previous = member;
}

// A member that is in no list is ignored.
static inline void list_remove(list *member) {
    if (!member->next)
        return;
    member->previous->next = member->next;
    member->next->previous = member->previous;
    *member = (list){0};
}

// Removes and returns the first member, or NULL.
static inline list *list_pop(list *head) {
    list *first = head->next;
    if (first == head)
        return NULL;
    head->next = first->next;
    head->next->previous = head;
    *first = (list){0};
    return first;
}

#endif
