gen_support = static_library('gensupport', 'gen_host.c', 'plain.c',
  dependencies: [support_dep, xxhash_dep])
gen_tests = {'command': host_dep, 'random': xxhash_dep, 'requests': xxhash_dep, 'slabs': host_dep}
foreach name, more : gen_tests
  test('gen_' + name,
    executable(name + '_test', name + '_test.c',
      link_with: gen_support, dependencies: [support_dep, more]),
    env: test_env, depends: test_depends, suite: 'gen', timeout: 300)
endforeach
