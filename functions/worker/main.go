// The worker function advances the item that a wake names. An error makes its caller try again.
package main

import (
	"context"
	"errors"

	"bide/internal/entry/runtime/aws"
	"bide/internal/seam/task"
	"bide/internal/seam/wake"
)

type handler = func(context.Context, wake.Wake) error

func main() {
	aws.Start(func(ctx context.Context, runtime aws.Runtime) (handler, error) {
		smtpURL, err := runtime.SMTPURL(ctx)
		if err != nil {
			return nil, err
		}
		tasks, err := task.New(task.Config{
			AllowHosts: runtime.AllowHosts, AllowedTargets: runtime.AllowedTargets,
			SMTPURL: smtpURL, MailFrom: runtime.MailFrom, MaxIdle: runtime.Budget.Idle,
			Stack: &task.Stack{AWS: runtime.AWS, BusARN: runtime.BusARN, FunctionPrefix: runtime.FunctionPrefix},
		})
		if err != nil {
			return nil, err
		}
		service := runtime.Service(tasks)
		return func(ctx context.Context, w wake.Wake) error {
			if w.Key.Partition == "" {
				return errors.New("the worker function takes only Bide's own wakes; to start a run, use a webhook or the stack's bus")
			}
			return service.Advance(ctx, w)
		}, nil
	})
}
