module "network" {
  source = "./network"
  ports  = local.ports
}

resource "terraform_data" "database" {
  input = { class = local.database_class, subnets = module.network.subnets, password = sensitive("not-a-real-password") }
}

resource "terraform_data" "migration" {
  triggers_replace = local.release
  input            = { database = terraform_data.database.id }
  provisioner "local-exec" {
    command = "sh step migrate"
  }
}

module "service" {
  source   = "./service"
  for_each = toset(["api", "web", "worker"])
  name     = each.key
  release  = local.release
  firewall = module.network.firewall
  schema   = terraform_data.migration.id
}

resource "terraform_data" "smoke_test" {
  triggers_replace = [for service in module.service : service.rollout]
}

resource "terraform_data" "dns" {
  input = { name = "shop.example", tested = terraform_data.smoke_test.id }
}

output "url" {
  value = "https://shop.example"
}
