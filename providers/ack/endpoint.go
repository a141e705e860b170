package ack

import (
	"cmp"
	"strings"

	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/requests"

	"pooldeck/model/plan"
	"pooldeck/providers/internal/wire"
)

// service is one of Alibaba's APIs. Its name starts the name of its host.
type service struct {
	name, version string
}

var (
	containerService = service{"cs", "2015-12-15"}
	ecs              = service{"ecs", "2014-05-26"}
	vpc              = service{"vpc", "2016-04-28"}
)

func serviceOf(request plan.Request) service {
	switch {
	case request.Path != "":
		return containerService
	case request.Action == describeVSwitches:
		return vpc
	}
	return ecs
}

// host is where a service is called, with "{region}" still to fill in.
func (s *source) host(api service, region string) string {
	configured := s.options.ECSEndpoint
	if api == containerService {
		configured = s.options.Endpoint
	}
	switch {
	case configured != "" && api == vpc:
		return vpcBeside(configured)
	case configured != "":
		return configured
	case s.account.UsesVPCEndpoints():
		return api.name + "-vpc.{region}.aliyuncs.com"
	case api == containerService && region == anyRegion:
		return "cs.aliyuncs.com"
	}
	return api.name + ".{region}.aliyuncs.com"
}

// vpcBeside is VPC's counterpart of one of Alibaba's own ECS endpoints. Any other host is a gateway, and takes both APIs.
func vpcBeside(ecsEndpoint string) string {
	rest, isECS := strings.CutPrefix(strings.TrimPrefix(ecsEndpoint, "https://"), ecs.name)
	if isECS && strings.HasSuffix(rest, ".aliyuncs.com") {
		return vpc.name + rest
	}
	return ecsEndpoint
}

func (s *source) commonRequest(region string, request plan.Request) (*requests.CommonRequest, error) {
	api := serviceOf(request)
	host := s.host(api, region)
	// A call that spans regions goes to the profile's own, where the host needs one.
	region = cmp.Or(region, s.account.Region(), "cn-hangzhou")
	err := wire.Region(region)
	if err != nil {
		return nil, err
	}
	endpoint, err := wire.Endpoint(strings.ReplaceAll(host, "{region}", region))
	if err != nil {
		return nil, err
	}
	common := requests.NewCommonRequest()
	common.Scheme = endpoint.Scheme
	common.Domain = strings.TrimSuffix(endpoint.Host, ":"+endpoint.Port())
	common.Port = endpoint.Port()
	common.Method = request.Method
	common.Version = api.version
	common.ApiName = request.Action
	common.PathPattern = request.Path
	for key := range request.Query {
		common.QueryParams[key] = request.Query.Get(key)
	}
	if api == containerService {
		common.SetContentType("application/json")
	}
	if request.Body != "" {
		common.SetContent([]byte(request.Body))
	}
	return common, nil
}
