package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/service"
)

func (a *app) events() *cobra.Command {
	const example = `
  bide events send paid --key 7 '{"amount": 5}'
  bide events send paid --key 7 @payment.json`
	var event service.Event
	send := a.remote("send NAME [JSON]", "Wake the runs that wait for an event; its data is JSON, @FILE or @-", example,
		func(ctx context.Context, c *client.Client, args []string) (err error) {
			if event.Name = args[0]; len(args) == 2 {
				if event.Data, err = readJSON("the event's data", args[1]); err != nil {
					return err
				}
			}
			if err := c.SendEvent(ctx, event); err != nil {
				return err
			}
			return a.say(map[string]string{"name": event.Name, "key": event.Key}, "Sent event %s with key %q", event.Name, event.Key)
		})
	send.Flags().StringVar(&event.Key, "key", "", "the `key` that the waits name")
	return group("events", "Send events to waiting runs", example, a.repeatable(send))
}
