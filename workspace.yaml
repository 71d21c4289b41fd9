load_from:
  - python_module:
      module_name: oca_assets.definitions
      location_name: oca_assets
