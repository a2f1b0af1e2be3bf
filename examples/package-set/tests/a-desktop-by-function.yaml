action: by-function
input: { profile: desktop, greeting: Hello }
expect:
  outcome: ok
  edits:
    - { kind: Install, id: git }
    - { kind: Install, id: ripgrep }
    - { kind: Install, id: 7zip }
    - { kind: Install, id: firefox }
    - { kind: Install, id: libreoffice-still }
    - { kind: Variable, id: GREETING, after: { value: Hello } }
    - { kind: Variable, id: BROWSER, after: { value: firefox } }
