foreach target : ['values', 'scanner', 'operations', 'bytecode', 'weights', 'archive', 'shards', 'edit', 'program', 'parameters', 'diff']
  target_sources = files('fuzz-@0@.c'.format(target), 'fuzz.c')

  if get_option('fuzzer')
    executable('fuzz-' + target, target_sources, dependencies: mlattr_internal_dep, link_args: '-fsanitize=fuzzer')
  else
    test(
      target,
      executable('replay-' + target, target_sources, 'replay.c', dependencies: mlattr_internal_dep),
      args: [meson.current_source_dir() / 'findings', meson.current_source_dir() / '../samples'],
      env: test_env,
      protocol: 'tap',
      suite: ['fuzz', 'c'],
      timeout: 180,
    )
  endif
endforeach
