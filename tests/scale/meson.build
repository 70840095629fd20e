# What holds under load, by counts of work and of bytes.
threaded = ['many_worlds']
foreach name : threaded + ['deadline', 'floods']
  test('scale_' + name,
    executable('scale_' + name + '_test', name + '_test.c', 'fleet.c', dependencies: support_dep),
    env: test_env, depends: wick_module, timeout: 300,
    suite: ['scale'] + (name in threaded ? ['threaded'] : []))
endforeach
