test('layers of the source', find_program('layers_test.py'), args: minecraft_library,
  suite: ['minecraft', 'once'])

test('minecraft allocator',
  executable('allocator_test', 'allocator_test.c', dependencies: saved_world_dep,
    link_args: ['-Wl,--wrap=calloc', '-Wl,--wrap=realloc']),
  suite: 'minecraft')

game_host_dep = declare_dependency(
  link_with: static_library('game_host', 'game_host.c', dependencies: [minecraft_dep, support_dep]),
  dependencies: [minecraft_dep, support_dep])

foreach name : ['blocks', 'chunks', 'light', 'real_chunks', 'schematics', 'turns']
  test('minecraft ' + name.replace('_', ' '),
    executable('minecraft_@0@_test'.format(name), name + '_test.c',
      dependencies: [game_host_dep, run_host_dep]),
    env: test_env, depends: test_depends, timeout: 300,
    suite: ['minecraft'] + (name in ['chunks', 'light'] ? ['threaded'] : []))
endforeach

# tests/serve compares what it prints with npm's packages.
minecraft_driver = executable('minecraft_driver', 'driver.c', dependencies: game_host_dep)
foreach name : ['packets', 'schematics', 'turns', 'versions']
  test('minecraft @0@ in npm'.format(name), find_program('../serve/serve_test.sh'), args: name + '_test.js',
    env: test_env + {'WICK_DRIVER': minecraft_driver.full_path()},
    depends: test_depends + [minecraft_driver], suite: ['minecraft', 'once'], timeout: 300)
endforeach

test('example for Minecraft', find_program('example_test.sh'), args: minecraft_example,
  env: test_env, depends: wick_module, suite: ['minecraft', 'threaded'])
