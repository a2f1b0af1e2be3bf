format: 1
name: My workspace
