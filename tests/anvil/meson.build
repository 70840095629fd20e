saved_world_dep = declare_dependency(
  link_with: static_library('saved_world', 'chunk_recipe.c', 'saved_files.c', 'snbt.c',
    '../edit/schematic_recipe.c',
    include_directories: test_includes, dependencies: [host_dep, cmocka_dep]),
  include_directories: test_includes, dependencies: [host_dep, cmocka_dep])

foreach name : ['decode', 'nbt', 'region', 'rewrite', 'world']
  test('anvil ' + name, executable(name + '_test', name + '_test.c', dependencies: saved_world_dep),
    env: test_env, suite: 'anvil')
endforeach
