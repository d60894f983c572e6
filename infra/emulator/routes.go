package emulator

import (
	"fmt"
	"slices"
	"strings"

	"bide/infra/emulator/cfn"
)

const (
	apiID        = "emulated"
	defaultRoute = "$default"
	greedySuffix = "{proxy+}"
)

// definition is an OpenAPI document in which each path proxies every method to a function.
type definition struct {
	Paths map[string]struct {
		Any struct {
			Integration struct {
				Type, HTTPMethod, PayloadFormatVersion, URI string
			} `json:"x-amazon-apigateway-integration"`

			IsDefaultRoute, Responses unemulated
		} `json:"x-amazon-apigateway-any-method"`
	}
	BinaryMediaTypes []string `json:"x-amazon-apigateway-binary-media-types"`

	OpenAPI, Info unemulated
}

type httpAPIProperties struct {
	DefinitionBody definition
}

type restAPIProperties struct {
	StageName      string
	DefinitionBody definition

	OpenAPIVersion, EndpointConfiguration unemulated
}

func (d *deployer) createHTTPAPI(_ string, p httpAPIProperties) (cfn.Created, error) {
	return d.createAPI(httpFormat{}, p.DefinitionBody, "2.0")
}

func (d *deployer) createRESTAPI(_ string, p restAPIProperties) (cfn.Created, error) {
	if !slices.Equal(p.DefinitionBody.BinaryMediaTypes, []string{"*/*"}) {
		return cfn.Created{}, fmt.Errorf("the emulator knows only the binary media types [*/*], not %v", p.DefinitionBody.BinaryMediaTypes)
	}
	return d.createAPI(restFormat{stage: p.StageName}, p.DefinitionBody, "")
}

func (d *deployer) createAPI(format payloadFormat, document definition, formatVersion string) (cfn.Created, error) {
	const uriPrefix = "arn:aws:apigateway:" + region + ":lambda:path/2015-03-31/functions/"
	d.gateway = &gateway{format: format, lambda: d.lambda, routes: make(routes), patience: gatewayPatience}
	for path, item := range document.Paths {
		integration := item.Any.Integration
		isProxy := integration.Type == "aws_proxy" && integration.HTTPMethod == "POST" && integration.PayloadFormatVersion == formatVersion
		hasParameter := strings.Contains(strings.TrimSuffix(path, greedySuffix), "{")
		if !isProxy || hasParameter {
			return cfn.Created{}, fmt.Errorf("the emulator does not know the route %s to %+v", path, integration)
		}
		target, err := d.lambda.find(strings.TrimSuffix(strings.TrimPrefix(integration.URI, uriPrefix), "/invocations"))
		if err != nil {
			return cfn.Created{}, err
		}
		d.gateway.routes[path] = target
	}
	return cfn.Created{Ref: apiID}, nil
}

// routes holds the function for each path of an API.
type routes map[string]*function

// match returns the exact route, else the longest greedy one, else the default one, which a REST API lacks.
func (r routes) match(path string) (route string) {
	if r[path] != nil {
		return path
	}
	for end := len(path) - 1; end > 0; end-- {
		if route := path[:end] + greedySuffix; path[end-1] == '/' && r[route] != nil {
			return route
		}
	}
	return defaultRoute
}
