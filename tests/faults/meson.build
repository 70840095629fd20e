# The loader reads the whole file each time, and the sweep opens it thousands of times.
strip = find_program('strip', required: false)
slim_module = not strip.found() or meson.is_cross_build() ? wick_module : custom_target(
  input: wick_module, output: 'libwick-slim.so',
  command: [strip, '--strip-debug', '-o', '@OUTPUT@', '@INPUT@'])

troubled_host = static_library('troubledhost', 'callbacks.c', 'host.c', 'plays.c', 'traps.c',
  dependencies: [support_dep, xxhash_dep])

# The programs export pthread_create, so that a thread's start can fail.
foreach name, more : {'reentry': ['every_call.c'], 'sweep': [], 'threads': []}
  test('faults ' + name,
    executable(name + '_test', name + '_test.c', more, link_whole: troubled_host,
      export_dynamic: true, dependencies: [support_dep, xxhash_dep]),
    env: test_env + {'WICK_MODULE': slim_module.full_path()}, depends: slim_module,
    suite: 'faults', timeout: 600)
endforeach
