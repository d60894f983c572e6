// Package starter holds the files that `bide init` writes.
package starter

import _ "embed"

// Workflow is hello.yaml.
//
//go:embed hello.yaml
var Workflow []byte

// Test is hello.test.yaml, the workflow's scenarios.
//
//go:embed hello.test.yaml
var Test []byte
