minimal_host = executable('minimal', 'minimal.c', dependencies: wick_dep)
live_example = executable('live', 'live.c', dependencies: wick_dep)
minecraft_example = executable('minecraft', 'minecraft.c', dependencies: wick_dep)

# C++ is optional: this list holds its host, or nothing.
cpp_example = []
if add_languages('cpp', required: false, native: false)
  cpp_example += executable('columns', 'columns.cpp', dependencies: wick_dep,
    cpp_args: ['-Wshadow', '-Wpedantic'], override_options: ['cpp_std=c++17'])
endif
