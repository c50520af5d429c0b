module.exports = require("@pepr/sdk");
