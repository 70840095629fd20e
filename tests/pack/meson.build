pack_test_support = static_library('pack_test_support', 'open_pack.c', 'polar_sample.c',
  'same_world.c', dependencies: run_host_dep)

foreach name : ['members', 'polar', 'unpack', 'whole_world']
  test('pack ' + name.replace('_', ' '),
    executable('pack_@0@_test'.format(name), name + '_test.c',
      link_with: pack_test_support, dependencies: [run_host_dep, support_dep]),
    env: test_env, depends: test_depends, suite: 'pack', timeout: 300)
endforeach
