foreach name : ['demo', 'picture']
  test(name,
    executable(name + '_test', name + '_test.c', dependencies: [host_dep, support_dep]),
    env: test_env, depends: test_depends, suite: 'demo', timeout: 120)
endforeach
