package engine

import "bide/internal/core/engine/credentials"

// parts holds the parts of one Run side by side, so that loading a run allocates once.
// Each part points only to parts above it in this list.
type parts struct {
	env Env

	// What the caller has said, and what it will be given.
	clock    clock
	failed   firstError
	capacity capacity
	draft    draft
	pages    pages

	// What the run knows.
	credentials credentials.Tracker
	reader      reader
	past        past
	evaluator   evaluator
	keyring     keyring
	tree        tree
	gates       gates
	schedule    schedule

	// How a step ends, and what is said of it.
	logs    logPolicy
	wording wording
	history history
	settler settler

	// Whether a step runs, and what each kind does.
	blame       blame
	starter     starter
	instants    instants
	tasks       tasks
	timeWaits   timeWaits
	recordWaits recordWaits
	watches     watches
	recordSteps recordSteps
	storeOps    storeOps
	races       races
	loops       loops
	containers  containers

	runtime runtimeLimit
	upgrade gateUpgrade
	walker  walker
}

// connect gives each part what it needs.
func (p *parts) connect(state *State) {
	p.connectKnowledge(state)
	p.connectEndings(state)
	p.connectSteps(state)
}

func (p *parts) connectKnowledge(state *State) {
	env := &p.env
	p.capacity = capacity{failed: &p.failed}
	p.draft = draft{state: state, failed: &p.failed}
	p.pages = pages{archive: env.Archive, draft: &p.draft, failed: &p.failed}

	p.credentials = credentials.NewTracker(env.Masker, &p.pages)
	if state.Totals.Remembers && env.Archive != nil {
		p.credentials.ExpectRemembered()
	}
	p.reader = reader{
		workflow: env.Workflow, archive: env.Archive, state: state, draft: &p.draft,
		credentials: &p.credentials, capacity: &p.capacity, failed: &p.failed,
	}
	p.past = past{archive: env.Archive, state: state, failed: &p.failed}
	p.evaluator = evaluator{
		env: env, state: state, clock: &p.clock, reader: &p.reader,
		past: &p.past, draft: &p.draft, capacity: &p.capacity,
	}
	p.keyring = keyring{keys: env.Keys, state: state, past: &p.past, evaluator: &p.evaluator}
	p.tree = tree{workflow: env.Workflow, state: state, draft: &p.draft}
	p.gates = gates{state: state}
	p.schedule = schedule{
		state: state, clock: &p.clock, capacity: &p.capacity,
		expireAfter: env.ExpireWaitingAfter, notifyRetrying: env.NotifyRetrying,
	}
}

func (p *parts) connectEndings(state *State) {
	env := &p.env
	p.logs = logPolicy{workflow: env.Workflow, level: env.Logs, awaited: env.Awaited}
	p.wording = wording{workflow: env.Workflow, clock: &p.clock, logs: &p.logs, credentials: &p.credentials}
	p.history = history{totals: &state.Totals, clock: &p.clock, draft: &p.draft, logs: &p.logs, credentials: &p.credentials}
	p.settler = settler{
		workflow: env.Workflow, state: state, clock: &p.clock, draft: &p.draft, tree: &p.tree,
		past: &p.past, history: &p.history, wording: &p.wording, credentials: &p.credentials,
	}
}

func (p *parts) connectSteps(state *State) {
	env := &p.env
	totals := &state.Totals
	p.blame = blame{totals: totals, clock: &p.clock, settler: &p.settler}
	p.starter = starter{totals: totals, clock: &p.clock, draft: &p.draft, past: &p.past, evaluator: &p.evaluator, settler: &p.settler}
	p.instants = instants{
		draft: &p.draft, evaluator: &p.evaluator, keyring: &p.keyring, gates: &p.gates,
		logs: &p.logs, wording: &p.wording, settler: &p.settler,
	}
	p.tasks = tasks{
		totals: totals, clock: &p.clock, random: env.Random, capacity: &p.capacity, schedule: &p.schedule, draft: &p.draft, tree: &p.tree,
		keyring: &p.keyring, credentials: &p.credentials, settler: &p.settler, blame: &p.blame,
	}
	p.timeWaits = timeWaits{clock: &p.clock, draft: &p.draft, reader: &p.reader, evaluator: &p.evaluator, settler: &p.settler}
	p.recordWaits = recordWaits{
		clock: &p.clock, evaluator: &p.evaluator, schedule: &p.schedule,
		logs: &p.logs, wording: &p.wording, settler: &p.settler,
	}
	p.watches = watches{
		workflow: env.Workflow, clock: &p.clock, draft: &p.draft, past: &p.past, evaluator: &p.evaluator, schedule: &p.schedule,
		wording: &p.wording, settler: &p.settler, recordWaits: &p.recordWaits,
	}
	p.recordSteps = recordSteps{
		workflow: env.Workflow, draft: &p.draft, past: &p.past,
		evaluator: &p.evaluator, keyring: &p.keyring, failed: &p.failed,
	}
	p.storeOps = storeOps{
		totals: totals, past: &p.past, evaluator: &p.evaluator, keyring: &p.keyring, logs: &p.logs,
		settler: &p.settler, watches: &p.watches, recordSteps: &p.recordSteps,
	}
	p.races = races{state: state, draft: &p.draft, tree: &p.tree, past: &p.past, gates: &p.gates, settler: &p.settler}
	p.loops = loops{
		workflow: env.Workflow, state: state, random: env.Random, pages: &p.pages, credentials: &p.credentials,
		tree: &p.tree, past: &p.past, evaluator: &p.evaluator, keyring: &p.keyring, settler: &p.settler,
	}
	p.containers = containers{
		draft: &p.draft, tree: &p.tree, past: &p.past, evaluator: &p.evaluator,
		settler: &p.settler, races: &p.races, loops: &p.loops,
	}

	p.runtime = runtimeLimit{workflow: env.Workflow, state: state, settler: &p.settler}
	p.upgrade = gateUpgrade{workflow: env.Workflow, state: state, draft: &p.draft, reader: &p.reader, settler: &p.settler, failed: &p.failed}
	p.walker = walker{
		tree: &p.tree, settler: &p.settler, blame: &p.blame, starter: &p.starter, instants: &p.instants, tasks: &p.tasks,
		timeWaits: &p.timeWaits, watches: &p.watches, storeOps: &p.storeOps, loops: &p.loops, containers: &p.containers,
	}
}
