// Package vault keeps users' secrets in SSM Parameter Store, one SecureString each.
package vault

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

// Vault implements catalog.Vault.
type Vault struct {
	ssm  *ssm.Client
	path string
}

// New returns the vault whose secrets are the parameters directly under path, which has no final slash.
func New(config aws.Config, path string) *Vault {
	client := ssm.NewFromConfig(config, func(o *ssm.Options) {
		// After a change every instance reads the secrets at once, and SSM serves 40 calls a second.
		patient := retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.MaxBackoff = 8, 2*time.Second })
		// The SDK does not retry a write that met another to the same parameter.
		o.Retryer = retry.AddWithErrorCodes(patient, new(types.TooManyUpdates).ErrorCode())
	})
	return &Vault{ssm: client, path: path}
}

// Secrets returns every secret by name.
func (v *Vault) Secrets(ctx context.Context) (map[string]string, error) {
	secrets := make(map[string]string)
	pages := ssm.NewGetParametersByPathPaginator(v.ssm, &ssm.GetParametersByPathInput{Path: &v.path, WithDecryption: new(true)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("read the secrets: %w", err)
		}
		for _, parameter := range page.Parameters {
			secrets[strings.TrimPrefix(aws.ToString(parameter.Name), v.path+"/")] = decode(aws.ToString(parameter.Value))
		}
	}
	return secrets, nil
}

// SetSecret creates or replaces a secret.
func (v *Vault) SetSecret(ctx context.Context, name, value string) error {
	_, err := v.ssm.PutParameter(ctx, &ssm.PutParameterInput{
		Name:      new(v.path + "/" + name),
		Value:     new(encode(value)),
		Type:      types.ParameterTypeSecureString,
		Overwrite: new(true),
		// A parameter stays in the free tier unless encoding takes it past 4 KB.
		Tier: types.ParameterTierIntelligentTiering,
	})
	if err != nil {
		return fmt.Errorf("store secret %s: %w", name, err)
	}
	return nil
}

// DeleteSecret deletes a secret, if there is one.
func (v *Vault) DeleteSecret(ctx context.Context, name string) error {
	_, err := v.ssm.DeleteParameter(ctx, &ssm.DeleteParameterInput{Name: new(v.path + "/" + name)})
	if _, missing := errors.AsType[*types.ParameterNotFound](err); err != nil && !missing {
		return fmt.Errorf("delete secret %s: %w", name, err)
	}
	return nil
}
