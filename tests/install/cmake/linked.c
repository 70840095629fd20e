// Opens and swaps a module through the compiled loader.

#include <stdio.h>

#include <wick/linked_loader.h>

int main(int argc, char **argv) {
    wick_linked_loader *loader = NULL;
    wick_error error = {WICK_INVALID, "name a module"};
    const int failed = argc < 2 || wick_linked_open(argv[1], NULL, &loader, &error) ||
                       wick_linked_swap(loader, argv[1], &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    wick_linked_close(loader);
    return failed;
}
