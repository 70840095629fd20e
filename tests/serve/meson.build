foreach name, script : {'serve': 'serve_test.js', 'serve_clients': 'clients_test.js'}
  test(name, find_program('serve_test.sh'), args: script,
    env: test_env, depends: test_depends, suite: 'serve', timeout: 300)
endforeach
