# The module and a small host as one WebAssembly program. A call takes up to 96 KiB of stack.
executable('wick', 'native/exports.c', name_suffix: 'wasm',
  objects: wick_module.extract_all_objects(recursive: false), link_with: module_kernels,
  dependencies: module_libraries, c_args: '-Wno-missing-prototypes',
  link_args: ['-mexec-model=reactor', '-Wl,-z,stack-size=1048576', '-s'])
