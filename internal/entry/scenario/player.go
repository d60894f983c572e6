package scenario

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/mask"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/task"
	"bide/internal/service"
)

// publicURL is in the links and callback URLs of a scenario. No such host can exist.
const publicURL = "https://bide.invalid"

// Past these a scenario has run away.
const (
	maxRuns  = 100_000
	maxMoves = 1_000_000
)

// Play plays the scenario on a store of its own, in memory. A refused entry
// or a failed run is no error: the report has them.
func (s *Scenario) Play(ctx context.Context) (*Report, error) {
	memory, err := pebble.OpenInMemory()
	if err != nil {
		return nil, err
	}
	report, err := s.PlayOn(ctx, memory)
	return report, errors.Join(err, memory.Close())
}

// PlayOn plays the scenario on an empty store. One that cannot be purged
// is taken to expire items by itself, and retention is left to it, as on AWS.
func (s *Scenario) PlayOn(ctx context.Context, st store.Store) (*Report, error) {
	_, canPurge := st.(purger)
	p, err := newPlayer(s, st, !canPurge)
	if err != nil {
		return nil, err
	}
	return p.play(ctx)
}

type version struct {
	workflow string
	number   int
}

// player is one playing of a scenario. It is the service's clock, waker and
// notifier, and starts no goroutine, so that everything happens in one order.
type player struct {
	*Scenario
	queue
	store   store.Store
	service *service.Service
	tasks   *task.Executor
	network *network
	report  *Report

	versions map[version]*workflow.Workflow
	// runs are in the order of their creation.
	runs  []*followedRun
	byID  map[string]*followedRun
	armed map[timer]*move
	// changed lists the runs whose headers the story has yet to tell of.
	changed []*followedRun
	// notices gives each notification's place in the report.
	notices map[string]int
	// swept collects the wakes of a sweep, and is nil outside one.
	swept             *[]store.Key
	sweptAt, purgedAt time.Time
	movesLeft         int
}

func newPlayer(s *Scenario, st store.Store, expireItems bool) (*player, error) {
	p := &player{
		Scenario: s, queue: queue{now: s.start}, store: st, movesLeft: maxMoves,
		network:  &network{mocks: s.mocks, served: make([]int, len(s.mocks)), strays: map[string]Request{}},
		versions: map[version]*workflow.Workflow{}, byID: map[string]*followedRun{}, armed: map[timer]*move{}, notices: map[string]int{},
		report: &Report{
			Runs: []apitypes.Run{}, Calls: []Call{}, Notifications: []Notification{}, Timeline: make([]Outcome, len(s.timeline)),
			zone: s.zone, masker: mask.New(slices.Collect(maps.Values(s.secrets))...),
		},
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], uint64(s.seed))
	p.service = service.New(service.Config{
		Store: watchedStore{st, p}, Waker: p, Notifier: p, Secrets: s.secrets, Vars: s.vars,
		PublicURL: publicURL, Exclusive: true, ExpireItems: expireItems,
		Now: func() time.Time { return p.now }, Entropy: rand.NewChaCha8(seed), Observe: p.observe,
	})
	var err error
	p.tasks, err = task.New(task.Config{
		Transport: p.network, Emit: p.emit,
		// A reply is read when it arrives, which is what a date in Retry-After counts from.
		Now: func() time.Time { return p.now.Add(p.network.took) },
	})
	if err != nil {
		return nil, err
	}
	return p, p.tasks.CheckAddresses(s.allowHosts)
}

func (p *player) play(ctx context.Context) (*Report, error) {
	if err := p.apply(ctx, p.documents, ""); err != nil {
		return nil, err
	}
	order := make([]int, len(p.timeline))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return p.timeline[i].at.Compare(p.timeline[j].at) })
	for _, i := range order {
		if err := p.take(ctx, &p.timeline[i], &p.report.Timeline[i]); err != nil {
			return nil, err
		}
	}
	if err := p.runUntil(ctx, p.until); err != nil {
		return nil, err
	}
	if err := p.sweep(ctx); err != nil {
		return nil, err
	}
	if err := p.conclude(ctx); err != nil {
		return nil, err
	}
	p.report.missed = p.network.missedMocks()
	return p.report, nil
}

func (p *player) apply(ctx context.Context, documents []storable, held apitypes.Choice) error {
	for _, doc := range documents {
		if err := doc.store(ctx, p, held); err != nil {
			return err
		}
	}
	return nil
}

// take does an entry, after all that is due by its time.
func (p *player) take(ctx context.Context, e *entry, outcome *Outcome) error {
	if err := p.runUntil(ctx, e.at); err != nil {
		return err
	}
	if e.onHistory {
		if err := p.sweep(ctx); err != nil {
			return err
		}
	}
	p.tell(nil, e.what)
	err := e.do(ctx, p, outcome)
	if outcome.At, outcome.OK = p.now, err == nil; isRefusal(err) {
		outcome.Error = p.report.masker.Text(err.Error())
		p.tell(nil, "refused: "+outcome.Error)
	} else if err != nil {
		return fmt.Errorf("%s:%d: %s: %w", p.file, e.line, e.what, err)
	}
	return p.catchUp()
}

// runUntil makes every move up to and at a time, also those that they cause.
func (p *player) runUntil(ctx context.Context, until time.Time) error {
	for m := p.next(until); m != nil; m = p.next(until) {
		if p.movesLeft--; p.movesLeft < 0 {
			return p.runaway("taken 1,000,000 steps and wakes")
		}
		if len(p.runs) > maxRuns {
			return p.runaway("made 100,000 runs")
		}
		if err := p.purgeDaily(ctx); err != nil {
			return err
		}
		if err := m.do(ctx); err != nil {
			return err
		}
		if err := p.catchUp(); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) runaway(what string) error {
	return fmt.Errorf("the scenario has run away: by %s it had %s, which is the limit; look for a loop or a chain of runs that never ends, or set an earlier until",
		times.FormatTimeFrom(p.now, p.start, p.zone), what)
}
