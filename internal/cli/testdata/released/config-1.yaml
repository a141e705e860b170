
sources:
  providers: [ack, gke, gke-aws, gke-vmware]
  instanceCredentials: false
  google:
    projects: [acme-platform]
    allProjects: false
    regions: [europe-west4]
    impersonate: viewer@acme-platform.iam.gserviceaccount.com
  alibaba:
    profiles: [default]
    regions: [cn-hangzhou]
    endpoint: cs-vpc.{region}.aliyuncs.com
    ecsEndpoint: ecs-vpc.{region}.aliyuncs.com

poll:
  changing: 2s
  operations: 15s
  fleet: 60s

policies:
  - match: cluster=prod-hz
    deletion: PREVENT      # DELETE, PREVENT or ABANDON
  - match: provider=gke-vmware
    readOnly: true

audit:
  silence:
    - rule: at-maximum
      match: cluster=staging-*

views:
  memory:
    query: state=RUNNING
    columns: [name, cluster, reserved.memory, allocatable.memory]
    sort: -allocatable.memory
    group: provider

theme: auto

keys:
  scale: [s, f2]
  delete: []
