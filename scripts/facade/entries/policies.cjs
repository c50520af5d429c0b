module.exports = require("@pepr/policies");
