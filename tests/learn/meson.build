learn_test_dep = declare_dependency(
  link_with: static_library('renamed_world', 'renamed_world.c', dependencies: run_host_dep),
  dependencies: run_host_dep)

foreach name : ['command', 'game_worlds', 'random_worlds']
  test('learn ' + name.replace('_', ' '),
    executable('learn_' + name + '_test', name + '_test.c', dependencies: learn_test_dep),
    env: test_env, depends: test_depends, suite: ['learn', 'threaded'], timeout: 600)
endforeach
