gen_fixture = static_library('fixture', 'fixture.c', 'reference.c', dependencies: support_dep)
foreach name, more : {'command': host_dep, 'exploring': [], 'random': [], 'requests': [], 'slabs': host_dep}
  test('gen_' + name,
    executable(name + '_test', name + '_test.c',
      link_with: gen_fixture, dependencies: [support_dep, more]),
    env: test_env, depends: test_depends, suite: ['gen', 'threaded'], timeout: 300)
endforeach
