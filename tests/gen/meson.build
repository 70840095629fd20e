gen_support = static_library('gensupport', 'gen_host.c', 'plain.c',
  dependencies: [support_dep, xxhash_dep])
foreach name : ['random', 'requests', 'slabs']
  test('gen_' + name,
    executable(name + '_test', name + '_test.c',
      link_with: gen_support, dependencies: [support_dep, host_dep]),
    env: test_env, depends: test_depends, suite: 'gen', timeout: 300)
endforeach
