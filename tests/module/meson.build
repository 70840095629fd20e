other_major = shared_module('other-major', 'impostor.c',
  c_args: '-DENTRY=wick_entry', dependencies: wick_dep)
no_entry = shared_module('no-entry', 'impostor.c',
  c_args: '-DENTRY=something_else', dependencies: wick_dep)

module_env = test_env + {
  'WICK_OTHER_MAJOR': other_major.full_path(),
  'WICK_NO_ENTRY': no_entry.full_path(),
  'WICK_MINIMAL': minimal_host.full_path(),
}
module_depends = [wick_module, other_major, no_entry, minimal_host]

foreach name : ['light', 'loader', 'refusals']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: support_dep),
    env: module_env, depends: module_depends, suite: 'module', timeout: 900)
endforeach
