deny: ['secrets/**']
actions:
  - fs.write
  - fs.append
  - fs.move
  - fs.replace
  - { type: fs.chmod }
  - job.stop
  - type: git.clone
    allowed_hosts: [git.example.invalid]
    allowed_urls: ['https://git.example.invalid/acme/*']
    max_time_sec: 60
  - type: docker.build
    image_tag_allowlist: ['acme/*']
    allowed_base_images: ['nvidia/cuda:*']
    context_roots: [images]
    allowed_build_args: ['ACME_*']
    max_build_time_sec: 600
    layer_cache: false
    pull: false
    allow_remote_add: false
    network: false
  - type: container.run
    allowed_images: ['acme/*']
    allowed_commands: [nvidia-smi, [cat, '*']]
    allowed_env: [MODE]
    allow_gpus: true
    max_run_time_sec: 60
    pull: false
    network: false
  - type: web.fetch
    allowed_domains: [docs.example.invalid, '*.example.invalid']
    allow_http: false
    max_bytes: 100000
    max_time_sec: 10
  - type: web.search
    endpoint: https://search.example.invalid/search
    api_key_env: SEARCH_KEY
    max_requests_per_minute: 5
    max_results: 5
    max_bytes: 100000
    max_time_sec: 10
  - type: acme.migrate
    description: Migrates the test database
    command: [./migrate, '--to={version}', '--name={name}', '--mode={mode}', '--dry={dry}', '{schema}']
    max_time_sec: 60
    params:
      version: { type: integer, min: 1, max: 99, description: The last one to apply }
      name: { type: string, pattern: '[a-z]+', default: shop }
      mode: { type: choice, values: [up, down], default: up }
      dry: { type: boolean, default: false }
      schema: path
