sanitizer_canary = executable('sanitizer_canary', 'sanitizer_canary.c', dependencies: threads_dep)
foreach sanitizer, fault : {'address': 'overrun', 'undefined': 'overflow', 'thread': 'race'}
  if get_option('b_sanitize').contains(sanitizer)
    test('sanitizer catches ' + fault, sanitizer_canary, args: fault, should_fail: true)
  endif
endforeach
