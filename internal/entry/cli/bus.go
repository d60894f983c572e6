package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/base/value"
	"bide/internal/entry/cli/client"
)

func (a *app) bus() *cobra.Command {
	const example = `
  bide bus send '{"source": "shop", "detail-type": "Order placed", "detail": {"total": 250}}'
  bide bus send @event.json`
	send := a.remote("send JSON", "Start the workflows that an EventBridge event matches, and print their runs' ids", example,
		func(ctx context.Context, c *client.Client, args []string) error {
			event, err := readJSON("the event", args[0])
			if err != nil {
				return err
			}
			envelope, isObject := event.(map[string]any)
			if !isObject {
				return usagef(`the event is %s, but it must be an object with "source", "detail-type" and "detail"`, value.Kind(event))
			}
			runs, err := c.Bus(ctx, envelope)
			if err != nil {
				return err
			}
			if len(runs) == 0 {
				a.notes.Linef("The event started no run: no enabled workflow's pattern and if hold for it.")
			}
			return a.print(map[string][]string{"runs": runs}, func() {
				for _, id := range runs {
					a.out.Linef("%s", id)
				}
			})
		})
	return group("bus", "Send EventBridge events to event triggers", example, a.repeatable(send))
}
