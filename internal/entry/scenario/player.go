package scenario

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

// publicURL is in the links and callback URLs of a scenario. No such host can exist.
const publicURL = "https://bide.invalid"

// A scenario that passes one of these limits is taken to be in an endless loop.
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
	expiry := bySweeper
	if _, canPurge := st.(purger); !canPurge {
		expiry = byStore
	}
	p, err := newPlayer(s, st, expiry)
	if err != nil {
		return nil, err
	}
	return p.play(ctx)
}

type version struct {
	workflow string
	number   int
}

// player is one playing of a scenario. It takes the timeline's entries, and between them makes the moves that
// are due. Neither it nor its parts start a goroutine, so that everything happens in one order.
type player struct {
	*Scenario
	service *service.Service

	queue     *queue
	story     *story
	follower  *follower
	witness   *witness
	waker     *waker
	performer *performer
	callers   *callers
	retention *retention

	// versions has each workflow that the scenario has applied.
	versions  map[version]*workflow.Workflow
	movesLeft int
}

func newPlayer(s *Scenario, st store.Store, expiry expiry) (*player, error) {
	report := newReport(s)
	p := &player{Scenario: s, versions: map[version]*workflow.Workflow{}, movesLeft: maxMoves}
	p.queue = &queue{now: s.start}
	p.story = &story{now: p.queue.Now, report: report}
	p.follower = &follower{story: p.story, byID: map[string]*followedRun{}}
	p.witness = &witness{now: p.queue.Now, story: p.story, follower: p.follower, report: report, notices: map[string]int{}}
	p.waker = &waker{queue: p.queue, wake: p.wake, armed: map[timer]*move{}}

	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], uint64(s.seed))
	p.service = service.New(service.Config{
		Store:       watchedStore{Store: st, follower: p.follower},
		Waker:       p.waker,
		Notifier:    p.witness,
		Secrets:     s.secrets,
		Vars:        s.vars,
		PublicURL:   publicURL,
		Exclusive:   true,
		ExpireItems: expiry == byStore,
		Now:         p.queue.Now,
		Entropy:     rand.NewChaCha8(seed),
		Observe:     p.follower.observe,
	})

	p.callers = &callers{now: p.queue.Now, answers: p.service.Answers, story: p.story, follower: p.follower, masker: report.masker}
	p.retention = &retention{now: p.queue.Now, store: st, sweeper: p.service.Sweeper, waker: p.waker, follower: p.follower, runUntil: p.runUntil}
	var err error
	p.performer, err = newPerformer(s, p.queue.Now, p.emit)
	return p, err
}

func (p *player) play(ctx context.Context) (*Report, error) {
	if err := p.apply(ctx, p.documents, ""); err != nil {
		return nil, err
	}
	report := p.witness.report
	for _, i := range p.timelineOrder() {
		if err := p.take(ctx, &p.timeline[i], &report.Timeline[i]); err != nil {
			return nil, err
		}
	}
	if err := p.runUntil(ctx, p.until); err != nil {
		return nil, err
	}
	if err := p.retention.sweep(ctx); err != nil {
		return nil, err
	}
	if err := p.witness.conclude(ctx, p.service); err != nil {
		return nil, err
	}
	report.missed = p.performer.network.missedMocks()
	return report, nil
}

// timelineOrder returns the places of the entries by their time, and for one time in the order of the file.
func (s *Scenario) timelineOrder() []int {
	order := make([]int, len(s.timeline))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return s.timeline[i].at.Compare(s.timeline[j].at) })
	return order
}

func (p *player) apply(ctx context.Context, documents []storable, held apitypes.Choice) error {
	for _, doc := range documents {
		if err := doc.store(ctx, p, held); err != nil {
			return err
		}
	}
	return nil
}

// take first makes every move that is due by the time of an entry, and then does the entry.
func (p *player) take(ctx context.Context, e *entry, outcome *Outcome) error {
	if err := p.runUntil(ctx, e.at); err != nil {
		return err
	}
	if e.onHistory {
		if err := p.retention.sweep(ctx); err != nil {
			return err
		}
	}
	p.story.tell(nil, e.what)
	err := e.do(ctx, p, outcome)
	if err != nil && refuse.KindOf(err) == nil {
		return fmt.Errorf("%s:%d: %s: %w", p.file, e.line, e.what, err)
	}
	p.witness.noteOutcome(outcome, err)
	return p.follower.catchUp()
}

// runUntil makes every move that is due at or before a time, including those that these moves add.
func (p *player) runUntil(ctx context.Context, until time.Time) error {
	for m := p.queue.next(until); m != nil; m = p.queue.next(until) {
		p.movesLeft--
		if p.movesLeft < 0 {
			return p.runaway("taken 1,000,000 steps and wakes")
		}
		if len(p.follower.runs) > maxRuns {
			return p.runaway("made 100,000 runs")
		}
		if err := p.retention.purgeDaily(ctx); err != nil {
			return err
		}
		if err := m.do(ctx); err != nil {
			return err
		}
		if err := p.follower.catchUp(); err != nil {
			return err
		}
	}
	return nil
}

// wake handles a wake whose time has come. A run is driven in virtual time, and any other item is left to the service.
func (p *player) wake(ctx context.Context, w wake.Wake) error {
	run := p.follower.byID[w.Run]
	switch {
	case run == nil:
		return p.service.Advance(ctx, w)
	case run.worker == nil:
		run.worker = newDriver(p, run, w)
	default:
		run.worker.work.Recheck()
	}
	return run.worker.step(ctx)
}

// emit puts an event on Bide's own bus.
func (p *player) emit(ctx context.Context, envelope map[string]any) error {
	_, err := p.service.Bus.Send(ctx, envelope)
	return err
}

func (p *player) runaway(what string) error {
	return fmt.Errorf("the scenario has run away: by %s it had %s, which is the limit; look for a loop or a chain of runs that never ends, or set an earlier until",
		times.FormatTimeFrom(p.queue.now, p.start, p.zone), what)
}
