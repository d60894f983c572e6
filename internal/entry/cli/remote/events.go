package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
)

// eventCommands is `bide events` and `bide bus`.
type eventCommands tools

func (g eventCommands) events() *cobra.Command {
	const example = `
  bide events send paid --key 7 '{"amount": 5}'
  bide events send paid --key 7 @payment.json`
	var event apitypes.Event
	send := g.server.command("send NAME [JSON]", "Wake the runs that wait for an event; its data is JSON, @FILE or @-", example,
		func(ctx context.Context, c *client.Client, args []string) (err error) {
			event.Name = args[0]
			if len(args) == 2 {
				if event.Data, err = command.ReadJSON("the event's data", args[1]); err != nil {
					return err
				}
			}
			if err := c.Events.Send(ctx, event); err != nil {
				return err
			}
			return g.screen.Say(map[string]string{"name": event.Name, "key": event.Key}, "Sent event %s with key %q", event.Name, event.Key)
		})
	send.Flags().StringVar(&event.Key, "key", "", "the `key` that the waits name")
	return command.Group("events", "Send events to waiting runs", example, g.server.repeatable(send))
}

func (g eventCommands) bus() *cobra.Command {
	const example = `
  bide bus send '{"source": "shop", "detail-type": "Order placed", "detail": {"total": 250}}'
  bide bus send @event.json`
	send := g.server.command("send JSON", "Start the workflows that an EventBridge event matches, and print their runs' ids", example,
		func(ctx context.Context, c *client.Client, args []string) error {
			event, err := command.ReadJSON("the event", args[0])
			if err != nil {
				return err
			}
			envelope, isObject := event.(map[string]any)
			if !isObject {
				return command.Usagef(`the event is %s, but it must be an object with "source", "detail-type" and "detail"`, value.Kind(event))
			}
			runs, err := c.Events.SendToBus(ctx, envelope)
			if err != nil {
				return err
			}
			if len(runs) == 0 {
				g.screen.Notes.Linef("The event started no run: no enabled workflow's pattern and if hold for it.")
			}
			return g.screen.Print(map[string][]string{"runs": runs}, func() {
				for _, id := range runs {
					g.screen.Out.Linef("%s", id)
				}
			})
		})
	return command.Group("bus", "Send EventBridge events to event triggers", example, g.server.repeatable(send))
}
