foreach name : ['file', 'game_tables', 'history', 'notation', 'table', 'vanilla']
  test('blocks ' + name,
    executable(name + '_test', name + '_test.c', dependencies: [host_dep, support_dep]),
    env: test_env, suite: ['blocks'] + (name == 'table' ? ['threaded'] : []), timeout: 120)
endforeach
