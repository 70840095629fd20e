foreach name, suites : {'demo': ['demo', 'threaded'], 'picture': ['demo']}
  test(name,
    executable(name + '_test', name + '_test.c', dependencies: run_host_dep),
    env: test_env, depends: test_depends, suite: suites, timeout: 120)
endforeach
