minimal_host = executable('minimal', 'minimal.c', dependencies: wick_dep)
live_example = executable('live', 'live.c', dependencies: wick_dep)
minecraft_example = executable('minecraft', 'minecraft.c', dependencies: wick_dep)

# The other languages are optional. Each of these lists holds its host, or nothing.
cpp_example = []
if add_languages('cpp', required: false, native: false)
  cpp_example += executable('columns', 'columns.cpp', dependencies: wick_dep,
    cpp_args: ['-Wshadow', '-Wpedantic'], override_options: ['cpp_std=c++17'])
endif

# Plain rustc builds for this machine, and without the runtime that a sanitized module needs.
rust_fits = not meson.is_cross_build() and get_option('b_sanitize') == 'none'
rustc = find_program('rustc', version: '>= 1.63', required: false, native: true)
rust_example = []
if rust_fits and rustc.found()
  rust_example += custom_target('palettes', input: 'rust/main.rs', output: 'palettes',
    depend_files: 'rust/wick.rs', build_by_default: true,
    command: [rustc, '--edition=2021', get_option('werror') ? ['-Dwarnings'] : [],
              '@INPUT@', '-o', '@OUTPUT@'])
endif
