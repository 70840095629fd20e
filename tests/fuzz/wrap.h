// Declares both sides of the linker's --wrap, with the type of the function that is wrapped.

#ifndef TESTS_FUZZ_WRAP_H
#define TESTS_FUZZ_WRAP_H

#define FUZZ_WRAP(function)                                                                        \
    __typeof__(function) real_##function __asm__("__real_" #function);                             \
    __typeof__(function) wrap_##function __asm__("__wrap_" #function)

#endif
