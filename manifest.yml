# The Slack app for Partyline. docs/slack.md says what each scope is for.
display_information:
  name: Party
  description: A cast of AI personas who disagree usefully in your threads.
  background_color: "#3b2a6b"
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Party
    always_online: true
  slash_commands:
    - command: /party
      description: Open a room of AI personas
      usage_hint: "[party] [topic], or help"
      should_escape: true
  shortcuts:
    - name: Hold a retro
      type: message
      callback_id: retro
      description: Run a blameless retro on this thread
oauth_config:
  scopes:
    bot:
      - commands
      - app_mentions:read
      - chat:write
      - chat:write.customize
      - channels:history
      - channels:read
      - channels:join
      - groups:history
      - groups:read
      - im:history
      - im:read
      - im:write
      - files:read
      - files:write
      - reactions:write
      - users:read
      - usergroups:read
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - channel_archive
      - channel_deleted
      - channel_left
      - channel_shared
      - channel_unshared
      - group_archive
      - group_deleted
      - group_left
