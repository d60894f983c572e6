// Package prom keeps metrics for Prometheus. No Lambda links it.
package prom

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/wake"
)

// Metrics implements metrics.Observer, and serves what it has observed.
type Metrics struct {
	http.Handler
	runs                    *prometheus.CounterVec
	runSeconds, lateSeconds *prometheus.HistogramVec
	retries, recovered      prometheus.Counter
}

// New returns metrics that start at zero, with those of the process and of Go's runtime.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	m := &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		runs:    with.NewCounterVec(prometheus.CounterOpts{Name: "bide_runs_total", Help: "Runs that have ended."}, []string{"status"}),
		runSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "bide_run_seconds", Help: "Time from a run's trigger to its end, with holds and waits.",
			Buckets: []float64{0.01, 0.1, 1, 10, 60, 600, 3600, 86400, 7 * 86400},
		}, []string{"status"}),
		lateSeconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "bide_late_seconds", Help: "Time from a timer's end until its run or schedule went on.",
			Buckets: []float64{0.001, 0.01, 0.1, 1, 10, 60, 300},
		}, []string{"cause"}),
		retries:   with.NewCounter(prometheus.CounterOpts{Name: "bide_retries_total", Help: "Failed attempts whose step is tried again."}),
		recovered: with.NewCounter(prometheus.CounterOpts{Name: "bide_recovered_wakes_total", Help: "Lost wakes that a sweep made up for."}),
	}
	// A series that first appears at 1 shows no increase, so an alert would miss the first failure.
	for _, status := range engine.RunStatuses {
		if status.Ended() {
			m.runs.WithLabelValues(string(status))
		}
	}
	return m
}

// RunEnded implements metrics.Observer.
func (m *Metrics) RunEnded(run metrics.Run) {
	m.runs.WithLabelValues(string(run.Status)).Inc()
	m.runSeconds.WithLabelValues(string(run.Status)).Observe(run.Took.Seconds())
}

// Retried implements metrics.Observer.
func (m *Metrics) Retried(metrics.Attempt) { m.retries.Inc() }

// Woken implements metrics.Observer.
func (m *Metrics) Woken(cause wake.Cause, late time.Duration) {
	m.lateSeconds.WithLabelValues(string(cause)).Observe(late.Seconds())
}

// Recovered implements metrics.Observer.
func (m *Metrics) Recovered(wake.Wake) { m.recovered.Inc() }
