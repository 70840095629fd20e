foreach name : ['calls', 'random']
  test('layers_' + name,
    executable(name + '_test', name + '_test.c', 'oracle.c',
      dependencies: [support_dep, cc.find_library('m')]),
    env: test_env, depends: wick_module, suite: ['layers', 'threaded'], timeout: 300)
endforeach

# It watches memory with mprotect.
if host_machine.system() == 'windows'
  subdir_done()
endif

test('layers_load',
  executable('layers_load_test', 'load_test.c', include_directories: module_includes,
    objects: wick_module.extract_all_objects(recursive: false), link_with: module_kernels,
    dependencies: [support_dep, module_libraries]),
  suite: 'layers')
