# Signs in to the demo site. It is skipped when the profile is signed in already.
name: sign-in
vars:
  site: http://127.0.0.1:7421
steps:
  - sign_in: ${site}/sign-in
    user: demo@paperkite.example
    password_env: DEMO_PASSWORD
  - assert: You are signed in
