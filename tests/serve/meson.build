foreach name, script : {'serve': 'serve_test.js', 'serve_clients': 'clients_test.js'}
  test(name, find_program('serve_test.sh'), args: script,
    env: test_env, depends: test_depends, suite: ['serve', 'threaded'], timeout: 300)
endforeach

test('serve block ids',
  executable('block_ids_test', 'block_ids_test.c', dependencies: [host_dep, support_dep]),
  suite: 'serve')
