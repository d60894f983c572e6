name: access
description: Ask a person's manager to approve a role, and grant it in three systems.
timezone: Europe/Berlin
trigger:
  webhook: {}
steps:
  # The directory names the manager. If the request did, people could name themselves.
  - id: person
    http:
      url: ${{ vars.DIRECTORY_URL }}/people/${{ trigger.body.user }}

  # Each answer has a link with a secret of its own, so neither can be edited into the other.
  - id: request
    set:
      subject: ${{ trigger.body.user }} asks for the role ${{ trigger.body.role }}
      text: |
        Approve: ${{ callback_url("approve") }}
        Deny: ${{ callback_url("deny") }}

        Their reason: ${{ trigger.body.reason ?? "none given" }}

  - id: ask
    email:
      to: ${{ steps.person.output.body.manager }}
      subject: ${{ steps.request.output.subject }}
      text: ${{ steps.request.output.text }}

  # The first branch to end cancels the others, which closes the other link and stops the reminders.
  - id: answer
    needs: [ask]
    parallel:
      first: true
      branches:
        - steps:
            - id: deny
              wait: {callback: deny}
        - steps:
            - id: approve
              wait: {callback: approve}
        - steps:
            - id: unanswered
              wait:
                for: ${{ vars.ACCESS_CHASE_AFTER ?? "2d" }}
            - id: remind
              email:
                to: ${{ steps.person.output.body.manager }}
                subject: "Reminder: ${{ steps.request.output.subject }}"
                text: ${{ steps.request.output.text }}
              optional: true
              retry: 15m
            - id: still_unanswered
              wait:
                for: ${{ vars.ACCESS_CHASE_AFTER ?? "2d" }}
            - id: escalate
              email:
                to: ${{ vars.SECURITY_EMAIL }}
                subject: "Escalated: ${{ steps.request.output.subject }}"
                text: ${{ steps.request.output.text }}
              optional: true
              retry: 15m
            - id: lapse
              wait: {for: 3d}

  - id: decision
    branch:
      - if: steps.approve.status == "succeeded"
        steps:
          # Here and not in a delayed start: a freeze holds the change, and need not hold the question.
          - id: freeze
            wait: {open: change-freeze}
          - id: provision
            parallel:
              branches:
                - steps:
                    - id: directory
                      http:
                        method: PUT
                        url: ${{ vars.DIRECTORY_URL }}/groups/${{ trigger.body.role }}/members/${{ trigger.body.user }}
                - steps:
                    - id: vpn
                      http:
                        method: PUT
                        url: ${{ vars.VPN_URL }}/profiles/${{ trigger.body.role }}/users/${{ trigger.body.user }}
                - steps:
                    - id: git
                      http:
                        method: PUT
                        url: ${{ vars.GIT_URL }}/teams/${{ trigger.body.role }}/members/${{ trigger.body.user }}
          - id: granted
            needs: [provision]
            email:
              to: ${{ steps.person.output.body.email }}
              subject: You now have the role ${{ trigger.body.role }}
              text: Sign in again to use it.
      - steps:
          - id: refused
            email:
              to: ${{ steps.person.output.body.email }}
              subject: You were not given the role ${{ trigger.body.role }}
              text: '${{ steps.deny.status == "succeeded" ? "Your request was denied." : "Nobody answered in time." }}'
settings:
  on_task_failure: continue # one system that refuses does not hold up the others
  # People correct a request just after sending it. Only the last one is put to their manager.
  debounce: {for: 10m, key: trigger.body.user}
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
