// Lists, makes and syncs folders. Every failure names the folder.

#ifndef HOST_SUPPORT_FOLDER_H
#define HOST_SUPPORT_FOLDER_H

#include <limits.h>
#include <sys/types.h>

#include "minecraft/base/error.h"

typedef bool folder_visitor(void *context, const char *folder, const char *name, mc_error *why);

// Visits each entry but `.` and `..`, until one fails. A folder that is not there has no entries.
bool folder_each(const char *folder, folder_visitor *visit, void *context, mc_error *why);

// Fails unless the folder is empty or absent.
bool folder_require_empty(const char *folder, mc_error *why);

// Makes the folder, and those above it, durably. It may exist already.
bool folder_make(const char *path, mode_t mode, mc_error *why);

// Makes the creation, renaming or removal of its entries durable.
bool folder_sync(const char *folder, mc_error *why);

// The same for the folder that holds `path`.
bool folder_sync_parent(const char *path, mc_error *why);

// Copies a path so that it ends in the folder's name, to which a suffix can then be added: without
// trailing slashes, and resolved if its last part is `.` or `..`.
bool folder_normalise(const char *given, char path[PATH_MAX], mc_error *why);

// Like realpath, for a path whose last parts need not exist yet.
bool folder_resolve(const char *path, char resolved[PATH_MAX], mc_error *why);

#endif
