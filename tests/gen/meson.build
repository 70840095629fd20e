gen_fixture = static_library('fixture', 'fixture.c', 'reference.c', dependencies: support_dep)
gen_tests = {'random': [], 'requests': []}
if with_host
  gen_tests += {'command': run_host_dep, 'exploring': [], 'slabs': host_dep}
endif
foreach name, more : gen_tests
  test('gen_' + name,
    executable(name + '_test', name + '_test.c',
      link_with: gen_fixture, dependencies: [support_dep, more]),
    env: test_env, depends: with_host ? test_depends : wick_module,
    suite: ['gen'] + (name == 'exploring' ? [] : ['threaded']), timeout: 300)
endforeach
