# Written from the rights that svcaudit's inputs declare.
AWSTemplateFormatVersion: "2010-09-09"
Description: Lets svcaudit read the EKS clusters of this account. Deploy it in one region only.
Parameters:
  AuditorRoleArn:
    Type: String
    Description: The output RoleArn of the auditor's stack. Nothing else is trusted.
    AllowedPattern: ^arn:[a-z-]+:iam::\d{12}:role/[\w+=,.@/-]+$
  RoleName:
    Type: String
    Description: The auditor's setting discovery.roleName, without any path.
    Default: svcaudit-member
  RolePath:
    Type: String
    Description: The path in that setting, with a slash at each end.
    Default: /
  ExternalId:
    Type: String
    Description: The auditor's setting discovery.externalId, if it has one.
    Default: ""
Conditions:
  HasExternalId:
    Fn::Not:
      - Fn::Equals:
          - Ref: ExternalId
          - ""
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      RoleName:
        Ref: RoleName
      Path:
        Ref: RolePath
      Description: Lets svcaudit read the EKS clusters of this account
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal:
              AWS:
                Ref: AuditorRoleArn
            Condition:
              Fn::If:
                - HasExternalId
                - StringEquals:
                    sts:ExternalId:
                      Ref: ExternalId
                - Ref: AWS::NoValue
      Policies:
        - PolicyName: ReadClusters
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - eks:ListClusters
                  - ec2:DescribeVpcs
                  - ec2:DescribeSubnets
                  - ec2:DescribeRouteTables
                  - ec2:GetManagedPrefixListEntries
                  - ec2:DescribeVpcPeeringConnections
                  - ec2:DescribeSecurityGroups
                  - ec2:DescribeNetworkInterfaces
                  - elasticloadbalancing:DescribeTargetHealth
                  - elasticloadbalancing:DescribeTargetGroups
                  - ec2:DescribeRegions
                Resource: "*"
              - Effect: Allow
                Action:
                  - eks:DescribeCluster
                  - eks:ListAddons
                Resource:
                  Fn::Sub: arn:${AWS::Partition}:eks:*:${AWS::AccountId}:cluster/*
              - Effect: Allow
                Action: eks:DescribeAddon
                Resource:
                  Fn::Sub: arn:${AWS::Partition}:eks:*:${AWS::AccountId}:addon/*
Outputs:
  RoleArn:
    Description: The role that this account's clusters must admit
    Value:
      Fn::GetAtt:
        - Role
        - Arn
