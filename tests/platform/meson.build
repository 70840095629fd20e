if host_machine.system() == 'windows'
  platform_tests = {'library_windows': {'dependencies': support_dep}}
elif host_machine.system() == 'linux'
  platform_tests = {
    'library_posix': {'dependencies': support_dep},
    'guest': {'dependencies': support_dep},
    'cpu_count': {
      'dependencies': support_dep,
      'include_directories': module_includes,
      'objects': wick_module.extract_objects(platform_sources),
    },
  }
else
  platform_tests = {}
endif
platform_tests += {'linked_loader': {'dependencies': [support_dep, loader_dep]}}

foreach name, settings : platform_tests
  test(name.replace('_', ' '), executable(name + '_test', name + '_test.c', kwargs: settings),
    env: module_env, depends: module_depends, timeout: 300,
    suite: ['platform'] + (name == 'guest' ? ['threaded'] : []))
endforeach
